"""The networks of `gpsr_core.embedding.networks`, in PyTorch."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, normalize, relu

from gpsr_core.embedding import path, picture
from gpsr_core.embedding.networks import DIMENSIONS, KERNELS, PATH_WINDOWS, POOLING, QUARTERS

DROPOUT = 0.15
"""Of the picture's features, or its network learns its few real characters by heart."""


class Network(nn.Module):
    """Two layers that read parts of a view, and then dense layers."""

    sharpness: float
    """How steeply belief falls with distance. A learned one keeps growing while the distances
    shrink, and real ink then fares worse."""
    rejecting: float
    """The weight of accepting and rejecting at one distance, beside that of ranking."""
    weight_decay: float

    def __init__(self, *layers: nn.Linear | nn.Conv2d) -> None:
        super().__init__()
        self.layers = nn.ModuleList(layers)

    def read(self, views: Tensor) -> Tensor:
        raise NotImplementedError

    def forward(self, views: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training):
            x = self.read(views)
            for layer in self.layers[2:-1]:
                x = relu(layer(x))
        return normalize(self.layers[-1](x.float()), dim=1)

    def export(self) -> dict[str, np.ndarray]:
        """Round the weights to half precision, and return them as (inputs, outputs) matrices."""
        self.half().float()
        arrays = {}
        for i, layer in enumerate(self.layers):
            matrix = layer.weight.detach().movedim(1, -1).flatten(1).T
            arrays[f"{i}/matrix"] = matrix.contiguous().half().numpy()
            arrays[f"{i}/bias"] = layer.bias.detach().half().numpy()
        return arrays


class PathNetwork(Network):
    sharpness, rejecting, weight_decay = 8, 0.25, 0.03

    def __init__(self) -> None:
        super().__init__(
            nn.Linear(path.FEATURES, 48),
            nn.Linear(PATH_WINDOWS.shape[1] * 48, 96),
            nn.Linear(QUARTERS * 96, 192),
            nn.Linear(192, 128),
            nn.Linear(128, DIMENSIONS),
        )

    def read(self, views: Tensor) -> Tensor:
        x = relu(self.layers[0](views)).index_select(1, torch.tensor(PATH_WINDOWS.ravel()))
        x = relu(self.layers[1](x.view(len(x), len(PATH_WINDOWS), -1)))
        return (torch.from_numpy(POOLING) @ x).flatten(1)


class PictureNetwork(Network):
    sharpness, rejecting, weight_decay = 14, 0.2, 0.15

    def __init__(self) -> None:
        super().__init__(
            nn.Conv2d(picture.CHANNELS, 48, KERNELS[0], stride=2),
            nn.Conv2d(48, 96, KERNELS[1], stride=2),
            nn.Linear(3 * 3 * 96, 192),
            nn.Linear(192, 192),
            nn.Linear(192, DIMENSIONS),
        )

    def read(self, views: Tensor) -> Tensor:
        x = views.view(-1, picture.GRID, picture.GRID, picture.CHANNELS).permute(0, 3, 1, 2)
        x = dropout(relu(self.layers[1](relu(self.layers[0](x)))), DROPOUT, self.training)
        return x.permute(0, 2, 3, 1).flatten(1)
