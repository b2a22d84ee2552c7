"""What every layer needs: errors, progress, threads, memory and compilation."""
