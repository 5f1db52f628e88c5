"""The engines that translate, and the one gateway through which a graph's requests reach a chat model."""
