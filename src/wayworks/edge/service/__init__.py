"""The paper's edge manager node, over HTTP."""

from wayworks.edge.service.app import manager

__all__ = ["manager"]
