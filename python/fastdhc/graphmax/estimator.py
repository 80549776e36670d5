"""GraPHmax as a scikit-learn transformer."""

import copy
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import torch
from sklearn.utils.validation import check_is_fitted

from fastdhc._estimator import GraphEstimator
from fastdhc._util.errors import InputError
from fastdhc._util.types import Array, Graphs
from fastdhc.graphmax.features import NodeFeatures
from fastdhc.graphmax.hardware import torch_threads, usable_device
from fastdhc.graphmax.hierarchy import level_sizes
from fastdhc.graphmax.network import GraPHmaxNetwork
from fastdhc.graphmax.parameters import check_parameters
from fastdhc.graphmax.periphery import PeripheryEncoder
from fastdhc.graphmax.presets import PRESETS
from fastdhc.graphmax.training import Loader, Trainer
from fastdhc.graphs.batch import GraphBatch
from fastdhc.graphs.labels import Vocabulary

_MAX_CLUSTERS = 4096


class GraPHmax(GraphEstimator):
    """Embed graphs with a hierarchical GIN, trained without targets.

    The defaults are one configuration for all data. `from_preset` gives the paper's.

    Parameters
    ----------
    dim : int
        K, the width of each layer.
    variant : "full", "+NF", "+EF", "-P" or "-H"
        The paper's ablations: match the vector against X or H in place of S, or leave out the
        periphery or the hierarchical discriminator.
    n_levels : int
        R, which counts the input graph and the final single node.
    n_clusters : int or None
        The nodes of the first pooled level. None takes `pool_ratio` of the largest graph's.
    pool_ratio : float
        The nodes of each further level, as a share of those before.
    n_layers : int
        The GIN layers that embed the input level.
    readout : "all" or "top"
        The sums of all layers and levels side by side, or the last level's alone.
    batch_norm : bool
        Standardise hidden layers, and what the discriminators see.
    n_periphery_negatives, n_hierarchy_negatives : int
        n_P and n_H, drawn from the same mini-batch.
    n_sampled_nodes : int
        Input nodes of each graph that the hierarchical discriminator sees, beside the clusters.
    n_sampled_layers : int
        Those nodes are divided among so many of the last layers, or among all if there are fewer.
    hierarchy_loss : "mean" or "sum"
        Over a graph's clusters and sampled nodes. Equation 6 has the sum, with which this loss
        outweighs the periphery's by their number.
    batch_size : int or None
        None trains on all graphs at once.
    learning_rate, max_epochs, patience
        Adam runs until the loss has not fallen for `patience` epochs. The best epoch is kept.
    max_steps : int or None
        Each stage stops after this many mini-batches, however many graphs there are.
    encoder_hidden, encoder_epochs, encoder_patience
        The periphery encoder's hidden widths, and its own limits.
    pairs_a_node : int
        The reconstruction loss samples a graph that has more pairs than this for each node.
    max_degree : int
        Degrees are one-hot, and those from this up share a column.
    h_rounds : int
        Add as many one-hot H-index rounds to the features: 1, 2, ..., and last the coreness.
    attributes : bool
        Use node attributes, standardised, if the graphs have them.
    aggregation : "auto", "cpp", "fused" or "torch_scatter"
        What computes the sums over nodes. "auto" is "cpp", the C++ core, on a CPU. On a GPU or
        without that core it is "fused", which needs torch alone.
    device : str or torch.device
    n_threads : int, optional
        By default, torch's own setting. In a forked process torch runs on one.
    backend : "cpp" or "numba", optional
        What converts the graphs, finds the nodes that share a row, and computes `h_rounds`.
        With "numba", `aggregation="auto"` is "fused".
    random_state : int, optional
        Repeats a run. Global generators are never touched.

    Attributes
    ----------
    network_ : GraPHmaxNetwork
    features_ : NodeFeatures
    level_sizes_ : list of int
        The nodes of the intermediate levels.
    loss_history_, encoder_loss_history_ : list of float
        The loss of each epoch.

    Examples
    --------
    >>> graphs = [nx.path_graph(5), nx.star_graph(6), nx.cycle_graph(4)]
    >>> model = fastdhc.GraPHmax(dim=16, max_epochs=5, random_state=0).fit(graphs)
    >>> model.transform(nx.karate_club_graph()).shape
    (1, 96)
    """

    def __init__(
        self,
        dim: int = 64,
        *,
        variant: str = "full",
        n_levels: int = 3,
        n_clusters: int | None = 8,
        pool_ratio: float = 0.5,
        n_layers: int = 5,
        readout: str = "all",
        batch_norm: bool = True,
        n_periphery_negatives: int = 8,
        n_hierarchy_negatives: int = 8,
        n_sampled_nodes: int = 16,
        n_sampled_layers: int = 4,
        hierarchy_loss: str = "mean",
        batch_size: int | None = 128,
        learning_rate: float = 0.002,
        max_epochs: int = 60,
        patience: int = 30,
        max_steps: int | None = 800,
        encoder_hidden: Sequence[int] = (64,),
        encoder_epochs: int = 3,
        encoder_patience: int = 3,
        pairs_a_node: int = 8,
        max_degree: int = 64,
        h_rounds: int = 0,
        attributes: bool = True,
        aggregation: str = "auto",
        device: str | torch.device = "cpu",
        n_threads: int | None = None,
        backend: str | None = None,
        random_state: int | None = None,
    ) -> None:
        self.dim = dim
        self.variant = variant
        self.n_levels = n_levels
        self.n_clusters = n_clusters
        self.pool_ratio = pool_ratio
        self.n_layers = n_layers
        self.readout = readout
        self.batch_norm = batch_norm
        self.n_periphery_negatives = n_periphery_negatives
        self.n_hierarchy_negatives = n_hierarchy_negatives
        self.n_sampled_nodes = n_sampled_nodes
        self.n_sampled_layers = n_sampled_layers
        self.hierarchy_loss = hierarchy_loss
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.max_epochs = max_epochs
        self.patience = patience
        self.max_steps = max_steps
        self.encoder_hidden = encoder_hidden
        self.encoder_epochs = encoder_epochs
        self.encoder_patience = encoder_patience
        self.pairs_a_node = pairs_a_node
        self.max_degree = max_degree
        self.h_rounds = h_rounds
        self.attributes = attributes
        self.aggregation = aggregation
        self.device = device
        self.n_threads = n_threads
        self.backend = backend
        self.random_state = random_state

    @classmethod
    def from_preset(cls, data_set: str, **changes: Any) -> Self:
        """Return the paper's settings for one of its seven data sets, with any changes.

        Examples
        --------
        >>> fastdhc.GraPHmax.from_preset("PTC_MR", max_epochs=100).pool_ratio
        0.75
        """
        if data_set not in PRESETS:
            raise InputError(f"there is no preset {data_set!r}: choose from {list(PRESETS)}")
        return cls(**PRESETS[data_set] | changes)

    def fit(self, X: Graphs, y: object = None) -> Self:
        """Train the periphery encoder, then the hierarchy. `y` is ignored."""
        check_parameters(self.get_params())
        device, graphs = usable_device(self.device), self._graphs_to_fit(X, **self._kernels(X))
        if np.count_nonzero(graphs.n_nodes) < 2:
            raise InputError(
                "GraPHmax learns by telling graphs apart, so it needs two or more that have "
                "nodes; for a single graph, use DHCE or a model fitted on others"
            )
        first = self.n_clusters or max(int(self.pool_ratio * graphs.n_nodes.max()), 1)
        if first > _MAX_CLUSTERS:
            raise InputError(
                f"{first:,} clusters are past the limit of {_MAX_CLUSTERS:,}; set n_clusters="
            )
        sizes = level_sizes(self.n_levels, first, self.pool_ratio)
        features = NodeFeatures.learn(
            graphs, self.max_degree, self.h_rounds, attributes=self.attributes
        )
        rng = np.random.default_rng(self.random_state)
        generator = torch.Generator().manual_seed(int(rng.integers(2**63)))
        loader = self._loader(features, graphs, device)
        trainer = Trainer(loader, self.batch_size, self.learning_rate, self.max_steps, rng)

        # The network draws its weights first, so that variants and max_epochs=0 start alike.
        architecture = self._describe_network(features.width, sizes)
        with torch_threads(self.n_threads):
            network = GraPHmaxNetwork(**architecture, generator=generator).float()
            summaries, encoder_history = self._summarize(trainer, generator)
            history = trainer.train(
                "hierarchy",
                network,
                lambda batch, positions: network.loss(batch, summaries[positions].to(device), rng),
                self.max_epochs,
                self.patience,
            )
        self.features_, self._architecture, self.network_ = features, architecture, network.cpu()
        self.loss_history_, self.encoder_loss_history_ = history, encoder_history
        return self

    @property
    def level_sizes_(self) -> list[int]:
        return list(self._architecture["sizes"])

    def transform(self, X: Graphs) -> Array:
        """Return a float32 vector for each graph, which depends on that graph alone."""
        check_is_fitted(self)
        device, graphs = (
            usable_device(self.device),
            self._graphs_to_transform(X, **self._kernels(X)),
        )
        if len(graphs) == 0:
            return np.empty((0, self.network_.width), np.float32)
        # In float32 the rounding would depend on a graph's batch. Trees can see that, and if the
        # graphs are sorted by class, they learn the class from it. Apple's GPUs have no float64.
        precision = "float32" if device.type == "mps" else "float64"
        loader = self._loader(self.features_, graphs, device, precision)
        with torch_threads(self.n_threads):
            network = copy.deepcopy(self.network_).to(device, getattr(torch, precision)).eval()
            vectors: Array = loader.apply(lambda batch: network(batch).float()).numpy()
        if not (finite := np.isfinite(vectors).all(axis=1)).all():
            raise FloatingPointError(
                f"graph {graphs.names[finite.argmin()]!r}: its vector overflowed; fit on graphs "
                "whose sizes and attributes are like its own"
            )
        return vectors

    def fit_transform(self, X: Graphs, y: object = None) -> Array:
        """Fit, then transform the same graphs."""
        graphs = self._graphs_to_fit(X, **self._kernels(X))
        return self.fit(graphs).transform(graphs)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Return "graphmax_0" and so on. The last `dim` columns are the top level's."""
        check_is_fitted(self)
        return np.array([f"graphmax_{column}" for column in range(self.network_.width)], object)

    def _kernels(self, X: Graphs) -> dict[str, Any]:
        """Return the options with which objects are converted. A batch needs none."""
        if isinstance(X, GraphBatch):
            return {}
        return {"n_threads": self.n_threads, "backend": self.backend}

    def _loader(
        self,
        features: NodeFeatures,
        graphs: GraphBatch,
        device: torch.device,
        precision: str = "float32",
    ) -> Loader:
        encoded = features.encode(graphs, n_threads=self.n_threads, backend=self.backend)
        return Loader(encoded.astype(precision), device, self.aggregation)

    def _summarize(
        self, trainer: Trainer, generator: torch.Generator
    ) -> tuple[torch.Tensor, list[float]]:
        """Return each graph's mean row of S, or of the variant's stand-in, and the losses."""
        loader = trainer.loader
        if self.variant in ("+NF", "-P"):
            return loader.apply(lambda batch: batch.graph_mean(batch.x)), []
        encoder = PeripheryEncoder(
            loader.graphs.width,
            self.encoder_hidden,
            batch_norm=self.batch_norm,
            generator=generator,
        ).float()
        history = trainer.train(
            "periphery",
            encoder,
            lambda batch, _: encoder.loss(batch, trainer.rng, self.pairs_a_node),
            self.encoder_epochs,
            self.encoder_patience,
        )
        rows = encoder if self.variant == "+EF" else encoder.periphery
        return loader.apply(lambda batch: batch.graph_mean(rows(batch))), history

    def _describe_network(self, n_features: int, sizes: list[int]) -> dict[str, Any]:
        """Return the arguments of GraPHmaxNetwork. They are saved, since parameters may change."""
        return {
            "n_features": n_features,
            "sizes": sizes,
            "dim": self.dim,
            "n_layers": self.n_layers,
            "readout": self.readout,
            "batch_norm": self.batch_norm,
            "n_periphery_negatives": self.n_periphery_negatives * (self.variant != "-P"),
            "n_hierarchy_negatives": self.n_hierarchy_negatives * (self.variant != "-H"),
            "n_sampled_nodes": self.n_sampled_nodes,
            "n_sampled_layers": self.n_sampled_layers,
            "hierarchy_loss": self.hierarchy_loss,
        }

    def _get_state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        state = {
            "max_degree": self.features_.max_degree,
            **self.features_.labels.state(),
            "h_rounds": self.features_.h_rounds,
            "architecture": self._architecture,
            "loss_history": self.loss_history_,
            "encoder_loss_history": self.encoder_loss_history_,
        }
        arrays = {
            f"network.{k}": v.numpy(force=True) for k, v in self.network_.state_dict().items()
        }
        arrays["attribute_mean"] = self.features_.attribute_mean
        arrays["attribute_scale"] = self.features_.attribute_scale
        return state, arrays

    def _set_state(self, state: dict[str, Any], arrays: dict[str, Array]) -> None:
        self.encoder_hidden = tuple(self.encoder_hidden)
        scaling = arrays.pop("attribute_mean"), arrays.pop("attribute_scale")
        labels = Vocabulary.from_state(state)
        self.features_ = NodeFeatures(state["max_degree"], state["h_rounds"], labels, *scaling)
        self._architecture, self.loss_history_ = state["architecture"], state["loss_history"]
        self.encoder_loss_history_ = state["encoder_loss_history"]
        if "n_sampled_layers" not in self._architecture:  # format 1 sampled the last layer alone
            self.n_sampled_layers = self._architecture["n_sampled_layers"] = 1
        with torch_threads(self.n_threads):
            network = GraPHmaxNetwork(**self._architecture, generator=torch.Generator()).float()
            network.load_state_dict(
                {name.removeprefix("network."): torch.tensor(rows) for name, rows in arrays.items()}
            )
        self.network_ = network.eval()
