"""Norwegian speech through the loudspeaker, from threads of its own."""
