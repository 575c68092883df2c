from pods.history.conftest import recorder, uninstalled

__all__ = ["recorder", "uninstalled"]
