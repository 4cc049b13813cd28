"""The two CNN-BiLSTM networks, and their training."""

from wayworks.joints.networks.architectures import ARCHITECTURES, outputs

__all__ = ["ARCHITECTURES", "outputs"]
