"""The widgets of Fragments, Compare and Explain, which share one card and one evidence window."""
