"""Boosted trees as plain arrays, so that using them needs neither LightGBM nor its file parser."""

from dataclasses import dataclass

import numpy as np

from asm_desktop.learning.ranked.numbers import Floats, Ints, compiled

LEAF = -1


@dataclass(frozen=True)
class Forest:
    """It corrects a first guess, which is the first column of the rows that it scores."""

    roots: Ints
    nodes: Ints  # the column that each tests, or LEAF, and how far ahead its two children lie
    values: Floats  # the most that goes to the first child, or a leaf's log-odds

    def scores(self, rows: Floats) -> Floats:
        return _scores(self.roots, self.nodes, self.values, rows)

    def __add__(self, other: "Forest") -> "Forest":
        return Forest(
            np.concatenate([self.roots, other.roots + len(self.nodes)]),
            np.concatenate([self.nodes, other.nodes]),
            np.concatenate([self.values, other.values]),
        )

    def check(self, width: int) -> None:
        """The compiled walk checks no bounds, so a stored forest is checked before it is used."""
        columns, steps = self.nodes[:, 0], self.nodes[:, 1:]
        inner = np.flatnonzero(columns != LEAF)
        # Trees that shared their nodes could make a small file take hours to walk.
        bounds = np.append(self.roots, len(self.nodes))
        if not (
            len(self.values) == len(self.nodes)
            and np.isfinite(self.values).all()
            and bounds[0] == 0
            and (np.diff(bounds) > 0).all()
            and ((columns >= LEAF) & (columns < width)).all()
            and (steps[inner] > 0).all()
            and (inner + steps[inner].max(1) < bounds[bounds.searchsorted(inner, "right")]).all()
        ):
            raise ValueError("a tree is malformed")


NO_TREES = Forest(np.zeros(0, np.int64), np.zeros((0, 3), np.int64), np.zeros(0, np.float32))


@compiled
def _scores(roots: Ints, nodes: Ints, values: Floats, rows: Floats) -> Floats:
    """All trees take a step in turn, with no branch, so the processor overlaps their look-ups."""
    scores, places = rows[:, 0].copy(), roots.copy()
    walking = np.empty(len(roots), np.int64)
    for at, row in enumerate(rows):
        for tree, root in enumerate(roots):
            places[tree], walking[tree] = root, tree
        left = len(roots)
        while left:
            count, left = left, 0
            for turn in range(count):
                tree = walking[turn]
                node = places[tree]
                is_inner = nodes[node, 0] != LEAF
                places[tree] += is_inner * nodes[node, 1 + (row[nodes[node, 0]] > values[node])]
                walking[left] = tree
                left += is_inner
        for leaf in places:
            scores[at] += values[leaf]
    return scores
