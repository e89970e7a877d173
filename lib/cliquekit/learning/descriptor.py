"""What scikit-learn asks of a transformer that takes graphs."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from cliquekit.core.collection import Collection, as_collection


class Descriptor(TransformerMixin, BaseEstimator):
    """Graphs in, a row of named features per graph out. Nothing is learnt, so nothing can leak."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the parameters."""
        self._names()
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Describe a `Collection`, or a sequence of anything that `as_graph` takes."""
        width, graphs = len(self.get_feature_names_out()), as_collection(X)
        return self._describe(graphs) if len(graphs) else np.empty((0, width))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(list(self._names()), object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = tags.input_tags.two_d_array = False
        return tags

    def _names(self) -> Iterable[str]:
        raise NotImplementedError

    def _describe(self, graphs: Collection) -> np.ndarray:
        raise NotImplementedError
