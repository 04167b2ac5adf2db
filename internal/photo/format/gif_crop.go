package format

import (
	"image"
)

// Fields of a frame's descriptor.
const gifFlagsAt, gifInterlaced = 9, 0x40

// crop cuts a frame down to what browsers show of it, since other programs
// would enlarge the screen or refuse the file. It returns the indices that are left.
func (f *gifFrame) crop(indices []byte, screen image.Rectangle) []byte {
	visible := f.bounds.Intersect(screen)
	if visible.Empty() {
		return f.blank()
	}
	cropped := make([]byte, area(visible.Size()))
	for stored, y := range f.rowOrder() {
		if y < visible.Dy() {
			copy(cropped[y*visible.Dx():][:visible.Dx()], indices[stored*f.bounds.Dx():])
		}
	}
	f.place(visible)
	return cropped
}

// blank makes the frame one transparent pixel that disposes of nothing, and keeps its delay.
func (f *gifFrame) blank() []byte {
	const keepAndTransparent, delayAt = 1<<2 | 1, 4
	control := []byte{gifExtension, gifControl, 4, keepAndTransparent, 0, 0, 0, 0}
	if f.control != nil {
		copy(control[delayAt:][:2], f.control[delayAt:])
	}
	f.control = control
	f.place(image.Rect(0, 0, 1, 1))
	return []byte{0}
}

// place gives the frame other bounds, and rows in their plain order.
func (f *gifFrame) place(bounds image.Rectangle) {
	descriptor := []byte{gifImage}
	for _, n := range []int{bounds.Min.X, bounds.Min.Y, bounds.Dx(), bounds.Dy()} {
		descriptor = append(descriptor, byte(n), byte(n>>8))
	}
	descriptor = append(descriptor, f.descriptor[gifFlagsAt]&^gifInterlaced)
	f.bounds, f.descriptor = bounds, descriptor
}

// rowOrder lists the frame's rows as they are stored.
func (f *gifFrame) rowOrder() (rows []int) {
	type pass struct{ first, step int }
	passes := []pass{{0, 1}}
	if f.descriptor[gifFlagsAt]&gifInterlaced != 0 {
		passes = []pass{{0, 8}, {4, 8}, {2, 4}, {1, 2}}
	}
	for _, p := range passes {
		for y := p.first; y < f.bounds.Dy(); y += p.step {
			rows = append(rows, y)
		}
	}
	return rows
}
