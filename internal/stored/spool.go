package stored

import (
	"io"
	"os"
)

// A Spool is a temporary file that is written and then read back. The first write creates it.
// The zero value is ready to use. Close it when done.
type Spool struct {
	// Dir is where the file is made. The default is the system's folder for temporary files.
	Dir string

	file *os.File
	// start and end are the offsets of what [Spool.Section] is to return.
	start, end int64
}

func (s *Spool) Write(p []byte) (n int, err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp(s.Dir, TemporaryPattern); err != nil {
			return 0, err
		}
		// Without a name, it leaves nothing behind even if the run is killed. Windows refuses this.
		_ = os.Remove(s.file.Name())
	}
	n, err = s.file.Write(p)
	s.end += int64(n)
	return n, err
}

// Section returns what has been written since the last call.
func (s *Spool) Section() *io.SectionReader {
	section := io.NewSectionReader(s.file, s.start, s.end-s.start)
	s.start = s.end
	return section
}

// Close deletes the file.
func (s *Spool) Close() {
	if s.file != nil {
		s.file.Close()
		os.Remove(s.file.Name())
	}
}
