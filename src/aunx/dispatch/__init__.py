"""Gathers the facts that routing needs (settings, variables, installed lanes, files, the ledger) and runs it."""

from aunx.dispatch.roster import author, candidates, selected, stack
from aunx.dispatch.routes import route_change, route_task
from aunx.routing.route import Route
from aunx.routing.selection import Candidates

__all__ = ["Candidates", "Route", "author", "candidates", "route_change", "route_task", "selected", "stack"]
