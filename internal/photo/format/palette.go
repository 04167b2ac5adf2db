package format

// paletteUse is the entries of a palette that pixels refer to. The others can hold any bytes.
type paletteUse [256]bool

func (u *paletteUse) add(indices []byte) {
	for _, index := range indices {
		u[index] = true
	}
}

// keep returns a copy of a palette, of so many bytes an entry, with zeros in the unused entries.
func (u *paletteUse) keep(palette []byte, entrySize int) []byte {
	kept := make([]byte, len(palette))
	for i, b := range palette {
		if u[i/entrySize] {
			kept[i] = b
		}
	}
	return kept
}
