"""The serving side of TorchServe. Its client is `minutebook.minutes.summarizers.torchserve`."""
