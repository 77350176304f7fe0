"""Running a trained model: prepare sentences, pass them up the encoder's cascade, and read claims off its exit."""

import os

# ONNX Runtime reports to Microsoft unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
