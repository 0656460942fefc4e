"""The tertile graph: which columns are strongly linked, in three layers by how strongly."""

from engine.graph.tertiles import MAX_ALPHA, Edges, Links, TertileGraph, find_links, tertile_graph

__all__ = ["MAX_ALPHA", "Edges", "Links", "TertileGraph", "find_links", "tertile_graph"]
