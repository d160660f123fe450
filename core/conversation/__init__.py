"""A customer and an agent take turns. `loop.py` is the whole idea."""

from core.conversation.customers import ModelCustomer, ScriptedCustomer, customer_for
from core.conversation.loop import Agent, Chat, Customer, Turn, converse

__all__ = ["Agent", "Chat", "Customer", "ModelCustomer", "ScriptedCustomer", "Turn", "converse", "customer_for"]
