"""The lab: data sets, twelve models, one training loop and the papers' experiments. It needs the train extra."""
