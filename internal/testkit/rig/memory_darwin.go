package rig

// memoryDir finds none: macOS mounts no file system in memory.
func memoryDir() (dir string, ok bool) { return "", false }
