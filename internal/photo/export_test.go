package photo

// The benchmarks compare qualities, and give vips the same ones.
const FullQuality, LargeQuality, SmallQuality = fullQuality, largeQuality, smallQuality

var ResizeAt = (*Processor).resizeAt
