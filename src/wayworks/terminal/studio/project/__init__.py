"""A project: a folder, which of its files is which input, and the choices saved with them."""

from wayworks.terminal.studio.project.choices import PROJECT_FILE, ProjectFile
from wayworks.terminal.studio.project.folder import ABSENT, ConflictError, Folder, digest_of
from wayworks.terminal.studio.project.project import Project
from wayworks.terminal.studio.project.roles import ROLES, ROSTERS, SHIFTS, WHAT_IFS, Role, Shelf

__all__ = [
    "ABSENT",
    "PROJECT_FILE",
    "ROLES",
    "ROSTERS",
    "SHIFTS",
    "WHAT_IFS",
    "ConflictError",
    "Folder",
    "Project",
    "ProjectFile",
    "Role",
    "Shelf",
    "digest_of",
]
