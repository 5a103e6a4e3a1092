"""The loss, and the loop that lowers it."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, softplus

from gpsr_core.geometry import Float32Array
from training.dataset import DRAWINGS, KIN
from training.networks import Network

LEARNING_RATE, WARM_UP, MOMENTUM = 0.008, 50, 0.95
SOFTENING = 0.1
"""Added to a distance before its logarithm is taken: closer than this is hardly better."""
KIN_COST, STRANGER_COST = 0.3, 10
"""Of accepting a drawing's near misses, and all the others, beside 1 for missing its twin."""


def loss(points: Tensor, boundary: Tensor, sharpness: float, weight: float) -> Tensor:
    """A drawing must pick out its twin, and be within one fixed distance of it when no other is."""
    nearness = -torch.log(1 - points[::DRAWINGS] @ points[1::DRAWINGS].T + SOFTENING)
    gestures, belief = torch.arange(len(nearness)), sharpness * nearness
    ranking = (cross_entropy(belief, gestures) + cross_entropy(belief.T, gestures)) / 2
    accept = belief - sharpness * boundary
    kin = gestures[:, None] // KIN == gestures // KIN
    cost = torch.where(kin, KIN_COST / (KIN - 1), STRANGER_COST / len(gestures)).fill_diagonal_(0)
    rejecting = softplus(-accept.diag()) + (softplus(accept) * cost).sum(dim=1)
    return ranking + weight * rejecting.mean()


def fit(network: Network, batch: Callable[[], Float32Array], steps: int) -> float:
    """Fit the inner layers with Muon and the rest with AdamW. Returns the last steps' mean loss."""
    boundary = torch.nn.Parameter(torch.tensor(1.5))
    inner = [layer.weight for layer in network.layers[1:-1]]
    rest = [p for p in network.parameters() if all(p is not weight for weight in inner)]
    # Muon takes only matrices, so it steps a flat copy of each layer.
    flat = [weight.detach().flatten(1).clone() for weight in inner]
    optimisers = [
        torch.optim.Muon(
            flat,
            weight_decay=network.weight_decay,
            momentum=MOMENTUM,
            adjust_lr_fn="match_rms_adamw",
        ),
        torch.optim.AdamW([*rest, boundary]),
    ]
    recent = 0.0
    for step in range(steps):
        points = network.train()(torch.from_numpy(batch()))
        error = loss(points, boundary, network.sharpness, network.rejecting)
        network.zero_grad()
        boundary.grad = None
        error.backward()
        for matrix, weight in zip(flat, inner, strict=True):
            matrix.grad = weight.grad.flatten(1)
        for optimiser in optimisers:
            rate = LEARNING_RATE * min((step + 1) / WARM_UP, 1 - step / steps)
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
        for matrix, weight in zip(flat, inner, strict=True):
            weight.data.copy_(matrix.view(weight.shape))
        recent += (error.item() - recent) / min(step + 1, 200)
        if (step + 1) % 2000 == 0:
            print(f"{type(network).__name__}, step {step + 1}: loss {recent:.3f}", flush=True)
    return recent


def embed(network: Network, views: Float32Array) -> Float32Array:
    with torch.no_grad():
        vectors: Float32Array = network.eval()(torch.from_numpy(views)).numpy()
    return vectors
