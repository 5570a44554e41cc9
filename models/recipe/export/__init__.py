"""The networks in the formats that the device loads."""
