"""The paper's network in PyTorch, with `nn.LSTM`."""

import numpy as np
import torch
from torch import nn


class PaperNetwork(nn.Module):
    def __init__(self, length: int, classes: int) -> None:
        super().__init__()
        self.features = nn.Sequential(
            *(nn.Conv1d(1, 16, 3, padding=1), nn.BatchNorm1d(16), nn.ReLU()),
            *(nn.Conv1d(16, 32, 3, padding=1), nn.BatchNorm1d(32), nn.ReLU()),
            nn.Flatten(),
        )
        self.lstm = nn.LSTM(32 * length, 5, bidirectional=True)
        self.head = nn.Sequential(nn.BatchNorm1d(10), nn.Linear(10, classes))

    def forward(self, traces: torch.Tensor) -> torch.Tensor:
        return self.head(self.lstm(self.features(traces[:, None])[None])[0][0])


def train(traces: np.ndarray, labels: np.ndarray, epochs: int) -> None:
    x, y = torch.from_numpy(traces), torch.from_numpy(labels)
    network = PaperNetwork(traces.shape[1], int(labels.max()) + 1)
    adam = torch.optim.Adam(network.parameters(), 1e-3, weight_decay=1e-4, fused=True)
    for _ in range(epochs):
        for rows in torch.randperm(len(y)).split(32):
            adam.zero_grad()
            nn.functional.cross_entropy(network(x[rows]), y[rows]).backward()
            adam.step()
