"""What the dashboard's server keeps: jobs, the shelf of studies, workspaces and limits."""
