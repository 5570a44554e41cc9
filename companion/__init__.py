"""A referee for Vri Åtter. The `olsen` command is the public interface; these modules are not."""
