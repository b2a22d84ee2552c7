"""What the dashboard's server keeps: jobs, the shelf of studies, workspaces and limits."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
