"""The filters that keep poses smooth, continuous and on the evidence. Each holds one subject's state."""
