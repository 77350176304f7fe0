"""The model's parts as torch modules. Mining on a CPU with an int8 model never imports this package."""
