// A box for the Pi, the button, the buzzer and the light. Sizes are in millimetres.
// Both parts print without supports. It has never been printed: measure your parts first.

part = "picture"; // [picture, base, lid]
// "full" is a Pi 3, 4 or 5.
board = "zero"; // [zero, full]
// 30 for a 30 mm arcade button. Most 60 mm ones need 24 here, and a button_depth of 65.
button_hole = 30;
// How far the button reaches under the lid, with its plugs and a bend of wire.
button_depth = 48;
// The room that the button's nut or clips need.
button_room = 42;
buzzer_diameter = 12;
light_diameter = 5;
wall = 2.4;
// Thick enough for a slap, and thin enough for a snap-in button's clips.
lid_thickness = 3;
clearance = 0.3;

/* [Hidden] */
$fn = 40;
full = board == "full";
pcb = full ? [85, 56] : [65, 30];
hole_spacing = [58, full ? 49 : 23];
standoff = 5;
post = 8;
// A Zero stands clear of the corner post, which would hide one of its screws.
side_gap = full ? 2 : post;
inside = [post + button_room + pcb.x + side_gap, max(pcb.y + 16, button_room + 2 * post + 8), max(button_depth, 42)];
// The board lies in the front right corner, with its sockets against the walls.
pcb_at = [inside.x - pcb.x - side_gap, 1];
button_at = [post / 2 + button_room / 2, inside.y / 2];
buzzer_at = [inside.x - 28, inside.y / 2];
light_at = [(button_at.x + button_hole / 2 + buzzer_at.x - 6) / 2, inside.y / 2];
corners = [for (x = [0, 1], y = [0, 1]) [x, y]];

function screw_at(c) = [post / 2 + c.x * (inside.x - post), post / 2 + c.y * (inside.y - post)];

module outline() offset(r = wall) square([inside.x, inside.y]);

// They hang from the top corners, so that the board slides in under them.
module screw_posts() for (c = corners) difference() {
    hull() {
        translate([each screw_at(c), inside.z - 9]) linear_extrude(9) square(post + 0.02, center = true);
        translate([c.x * inside.x, c.y * inside.y, inside.z - 19]) cube(0.1, center = true);
    }
    translate([each screw_at(c), inside.z - 9]) cylinder(d = 2.6, h = 10); // M3
}

module standoffs() for (c = corners)
    translate(pcb_at + [3.5 + c.x * hole_spacing.x, 3.5 + c.y * hole_spacing.y]) difference() {
        translate([0, 0, -0.01]) cylinder(d = 6, h = standoff);
        cylinder(d = 2.2, h = standoff + 1); // M2.5
    }

module openings() {
    // Wide enough for the plugs' bodies: power and USB on a Zero, power to the audio jack otherwise.
    span = full ? [3, 60] : [34, 61.5];
    translate([pcb_at.x + span[0], -wall - 1, standoff - 2.5])
        cube([span[1] - span[0], wall + 1.01, 12]);
    if (full) translate([inside.x - 0.01, pcb_at.y + 0.5, standoff]) cube([wall + 1, pcb.y - 1, 19]);
    for (x = [post + 6:7:inside.x - post - 6]) // air
        translate([x, inside.y - 1, 10]) cube([2.5, wall + 2, inside.z - 22]);
}

module base() {
    difference() {
        translate([0, 0, -wall]) linear_extrude(inside.z + wall) outline();
        cube(inside + [0, 0, 1]);
        openings();
    }
    screw_posts();
    standoffs();
}

module collar(at, diameter) translate([each at, -5]) linear_extrude(5.01, convexity = 4) difference() {
    circle(d = diameter + 3.5);
    circle(d = diameter + clearance);
}

module lid() {
    difference() {
        linear_extrude(lid_thickness, convexity = 10) difference() {
            outline();
            translate(button_at) circle(d = button_hole + clearance);
            translate(light_at) circle(d = light_diameter + clearance);
            translate(buzzer_at) {
                circle(d = 2.5);
                for (a = [0:60:300]) rotate(a) translate([buzzer_diameter / 3, 0]) circle(d = 2);
            }
            for (c = corners) translate(screw_at(c)) circle(d = 3.3);
        }
        translate([(light_at.x + buzzer_at.x) / 2, inside.y * 0.2, lid_thickness - 0.6])
            linear_extrude(1, convexity = 10) text("OLSEN", size = 8, halign = "center", valign = "center");
    }
    collar(buzzer_at, buzzer_diameter);
}

// Stand-ins for the bought parts, in the picture only.
module bought_parts(lift) {
    color("seagreen") translate([each pcb_at, standoff]) cube([each pcb, 1.6]);
    color("dimgray") translate([pcb_at.x + 7, pcb_at.y + pcb.y - 6, standoff + 1.6]) cube([51, 5, 8]);
    translate(lift + [0, 0, lid_thickness]) {
        color("red") translate(button_at) {
            cylinder(d = button_hole + 4, h = 3);
            translate([0, 0, -22]) cylinder(d = button_hole - 4, h = 29);
        }
        color("lime") translate(light_at) sphere(d = light_diameter);
    }
}

if (part == "base") translate([0, 0, wall]) base();
if (part == "lid") translate([0, inside.y, lid_thickness]) rotate([180, 0, 0]) lid();
if (part == "picture") {
    color("lightsteelblue") base();
    lift = [0, inside.y + 8, inside.z + 25];
    translate(lift) color("lightsteelblue") lid();
    bought_parts(lift);
}
