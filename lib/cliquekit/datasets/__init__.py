"""The public datasets of the notebooks and benchmarks. docs/data.md gives their sources and credits."""

from cliquekit.datasets.catalogue import DATASETS, Dataset
from cliquekit.datasets.fetching import Unavailable, load, path
from cliquekit.datasets.labelled import email_departments, facebook_circles, football, karate, voting_graphs
