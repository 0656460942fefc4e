"""As much of a graph as can be drawn and read."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.graph.layout import plane_positions
from engine.graph.subsets import graph_subsets
from engine.graph.tertiles import PRUNED, Edges, TertileGraph
from engine.subset import Subset

# What software OpenGL turns at 20 frames a second.
MAX_NODES_PER_PLANE = 400
MAX_EDGES_PER_PLANE = 400
_MAX_TETHERS = 8


@dataclass(frozen=True, eq=False)
class Picture:
    """`planes` lists each tertile's drawn columns by falling eta; `edges` lie within planes.

    `tethers` are the strongest links of nodes that would otherwise seem to have none.
    It is `whole` if no node, and no edge within a plane, had to be left out.
    """

    graph: TertileGraph
    planes: list[Ints]
    positions: Floats
    edges: Edges
    tethers: Edges
    whole: bool
    subsets: list[Subset]


def picture_of(graph: TertileGraph, homes: Floats, target: str | None) -> Picture:
    """Keep the nodes of highest eta, the target, the bridges' ends, and the strongest edges."""
    index = graph.matrix.index
    drawn = np.zeros(len(index), bool)
    drawn[[index[name] for bridge in graph.bridges for name in bridge[:2]]] = True
    if target is not None:
        drawn[index[target]] = True
    for nodes in graph.members:
        drawn[nodes[-MAX_NODES_PER_PLANE:]] = True
    planes = [nodes[drawn[nodes]][::-1] for nodes in graph.members]
    plane = np.where(drawn, graph.layer, PRUNED)
    first, second = plane.take(graph.edges.a), plane.take(graph.edges.b)
    inside = [np.flatnonzero((first == layer) & (second == layer)) for layer in range(3)]
    edges = Edges.joined([graph.edges.where(some[:MAX_EDGES_PER_PLANE]) for some in inside])
    whole = sum(map(len, inside)) == len(edges.r) and drawn[graph.layer != PRUNED].all()
    drawn[edges.a] = drawn[edges.b] = False
    drawn[[index[name] for bridge in graph.bridges for name in bridge[:2]]] = False
    adrift = np.flatnonzero(drawn & (graph.layer != PRUNED))
    adrift = adrift if whole and len(adrift) <= _MAX_TETHERS else adrift[:0]
    firsts = [np.argmax((graph.edges.a == node) | (graph.edges.b == node)) for node in adrift]
    tethers = graph.edges.where(np.unique(np.array(firsts, np.int64)))
    positions = plane_positions(graph.matrix, [np.sort(nodes) for nodes in planes], homes)
    return Picture(
        graph,
        planes,
        positions,
        edges,
        tethers,
        bool(whole),
        graph_subsets(graph, target),
    )
