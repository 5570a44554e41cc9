"""The fusion's weights, fitted on what the real recogniser makes of known speech."""
