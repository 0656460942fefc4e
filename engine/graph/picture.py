"""As much of a graph as can be drawn and read."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.graph.layout import plane_positions
from engine.graph.subsets import graph_subsets
from engine.graph.tertiles import Edges, TertileGraph
from engine.subset import Subset

# What software OpenGL turns at 20 frames a second.
MAX_NODES_PER_PLANE = 400
MAX_EDGES_PER_PLANE = 400


@dataclass(frozen=True, eq=False)
class Picture:
    """`planes` lists each tertile's drawn columns by falling eta; `edges` lie within planes."""

    graph: TertileGraph
    planes: list[Ints]
    positions: Floats
    edges: Edges
    edges_in_planes: int
    subsets: list[Subset]


def picture_of(graph: TertileGraph, homes: Floats, target: str | None) -> Picture:
    """Keep the nodes of highest eta, the target and the bridges' ends, and their strongest edges."""
    index = graph.matrix.index
    drawn = np.zeros(len(index), bool)
    drawn[[index[name] for bridge in graph.bridges for name in bridge[:2]]] = True
    if target is not None:
        drawn[index[target]] = True
    tertiles = [
        np.array([index[name] for name in reversed(names)], np.int64) for names in graph.layers
    ]
    for nodes in tertiles:
        drawn[nodes[:MAX_NODES_PER_PLANE]] = True
    planes = [nodes[drawn[nodes]] for nodes in tertiles]
    inside = graph.layer[graph.edges.a] == graph.layer[graph.edges.b]
    visible = graph.edges.where(inside & drawn[graph.edges.a] & drawn[graph.edges.b])
    parts = [
        visible.where(graph.layer[visible.a] == layer).strongest(MAX_EDGES_PER_PLANE)
        for layer in range(3)
    ]
    positions = plane_positions(graph.matrix, [np.sort(nodes) for nodes in planes], homes)
    return Picture(
        graph,
        planes,
        positions,
        Edges.joined(parts),
        int(inside.sum()),
        graph_subsets(graph, target),
    )
