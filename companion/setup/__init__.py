"""The work of `olsen setup`, the only command that downloads anything."""
