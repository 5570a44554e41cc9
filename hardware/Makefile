# `make` redraws the pictures. `make stl BOARD=full` makes the parts to print.
BOARD = zero
PYTHON = ../.venv/bin/python

pictures: wiring.svg schematic.svg enclosure.png
stl: $(BOARD)-base.stl $(BOARD)-lid.stl
.PHONY: pictures stl

wiring.svg schematic.svg &: draw.py ../companion/settings/model.py
	$(PYTHON) draw.py

enclosure.png: enclosure.scad Makefile
	xvfb-run -a openscad -o $@ --imgsize=900,800 --colorscheme=Tomorrow \
		--camera=60,66,48,24,0,-12,500 $<

$(BOARD)-%.stl: enclosure.scad
	openscad -o $@ -D 'part="$*"' -D 'board="$(BOARD)"' $<
