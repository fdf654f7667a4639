"""A page that shows how each document's names join."""

from collections.abc import Iterable
from typing import Any

from scipy.cluster.hierarchy import leaves_list

from nerkit.anonymize.grouping import Tree
from nerkit.files import PathLike
from nerkit_tools.html import write_page

_HIGHEST = 1.1  # names that cannot be one person join here


def write_dendrograms(path: PathLike, trees: Iterable[tuple[str, Tree]], threshold: float) -> None:
    """It shows names, so only its owner may read it."""
    figures = [_figure(name, tree, threshold) for name, tree in trees if len(tree.names) > 1]
    values = {"title": "Names", "figures": figures, "threshold": threshold}
    write_page(path, "dendrogram.html", private=True, **values)


def _figure(name: str, tree: Tree, threshold: float) -> dict[str, Any]:
    order, people = leaves_list(tree.joins).tolist(), tree.people(threshold)
    nodes = {leaf: (0.0, float(row)) for row, leaf in enumerate(order)}
    links = []
    for number, (a, b, height, _) in enumerate(tree.joins.tolist(), len(order)):
        first, second, across = nodes[int(a)], nodes[int(b)], min(height, _HIGHEST)
        nodes[number] = across, (first[1] + second[1]) / 2
        links.append((*first, *second, across, height <= threshold))
    rows = [(tree.names[leaf], people[tree.names[leaf]] + 1) for leaf in order]
    return {"name": name, "rows": rows, "links": links}
