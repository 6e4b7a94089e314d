"""Converts avatars and motion to an SMPL model that the user supplies under their own license."""

from egocast_engines.smpl.model_loader import SmplModel, load_smpl_model
from egocast_engines.smpl.transfer import SmplTransfer

__all__ = ["SmplModel", "SmplTransfer", "load_smpl_model"]
