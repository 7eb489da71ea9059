// Only notes which surface each pixel shows. shade.frag then lights each pixel once, however many
// quads were drawn over it.

flat in uint surface;
layout(location = 0) out uint shown;

void main() {
    shown = surface;
}
