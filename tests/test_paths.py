import random
from itertools import pairwise

import pytest
import rustworkx

from youju.graph.paths import lightest_chain


def test_the_lightest_chain_weighs_what_rustworkx_finds():
    chance, joined = random.Random(0), 0
    for seed in range(300):
        graph = rustworkx.undirected_gnm_random_graph(40, chance.randrange(20, 120), seed=seed)
        weights = [{} for _ in range(40)]
        for a, b in graph.edge_list():
            weights[a][b] = weights[b][a] = chance.choice([1.0, 1.0, chance.uniform(1, 9)])
            graph.update_edge(a, b, weights[a][b])
        lengths, chain = rustworkx.dijkstra_shortest_path_lengths(graph, 0, float), lightest_chain(weights, 0, 1)
        assert bool(chain) == (1 in lengths)
        if chain:
            joined += 1
            assert (chain[0], chain[-1]) == (0, 1)
            assert sum(weights[a][b] for a, b in pairwise(chain)) == pytest.approx(lengths[1])
    assert 100 < joined < 300
