# What the pages use. Each name is imported on first use.
from .access import access_token as access_token
from .jobs import Job as Job
from .jobs import Work as Work
from .limits import ServerMode as ServerMode
from .recipes import Reading as Reading
from .recipes import parse_values_of_L as parse_values_of_L
from .shelf import Listing as Listing
from .shelf import StaleNote as StaleNote
from .workspace import Workspace as Workspace
from .workspace import Workspaces as Workspaces
