"""Running a trained model: prepare sentences, pass them up the encoder's cascade, and read claims off its exit."""
