"""The two CNN-BiLSTM networks, and their training. Only that needs JAX."""

from wayworks.joints.networks.architectures import ARCHITECTURES, network_outputs

__all__ = ["ARCHITECTURES", "network_outputs"]
