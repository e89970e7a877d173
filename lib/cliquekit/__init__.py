"""Exact clique counts, clique features and overlapping communities in networks.

>>> import networkx as nx
>>> import cliquekit as ck
>>> ck.clique_counts(nx.karate_club_graph())
{1: 34, 2: 78, 3: 45, 4: 11, 5: 2}
"""

import lazy_loader

__version__ = "0.2.0"

# The public names are listed in __init__.pyi and load on first use, so a count never imports scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
