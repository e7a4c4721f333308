"""Pretrained transformers. Nothing here is imported until a user asks for one."""
