"""Short cuts through Stanza's search for the best tree, which give the same tree."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

Search = Callable[[NDArray[Any]], NDArray[Any]]


def best_tree(full_search: Search, scores: NDArray[Any]) -> NDArray[Any]:
    """Each word's head, given `scores[word, head]` with the root at 0.

    When every word's favourite head already makes a tree with one root, no tree can be better.
    """
    heads: NDArray[Any] = scores.argmax(axis=1)
    heads[0] = 0
    ancestors = heads
    for _ in range(len(heads).bit_length()):
        ancestors = ancestors[ancestors]
    is_tree = np.count_nonzero(heads[1:] == 0) == 1 and not ancestors.any()
    return heads if is_tree else full_search(scores)


def cycles(heads: NDArray[Any]) -> list[NDArray[Any]]:
    """Each cycle among the words' heads, as a mask. The root is its own head, and no cycle."""
    above, reached_from, found = heads.tolist(), {0: 0}, []
    for start in range(1, len(above)):
        path, word = [], start
        while word not in reached_from:
            reached_from[word] = start
            path.append(word)
            word = above[word]
        if path and reached_from[word] == start and len(cycle := path[path.index(word) :]) > 1:
            found.append(np.isin(np.arange(len(above)), cycle))
    return found


@cache
def install_short_cut() -> None:
    """Stanza offers no hook for this, and its pure-Python search costs as much as the model."""
    from stanza.models.common import chuliu_edmonds
    from stanza.models.depparse import model

    chuliu_edmonds.tarjan = cycles
    model.chuliu_edmonds_one_root = partial(best_tree, model.chuliu_edmonds_one_root)
