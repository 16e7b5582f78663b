package history

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/takeover/takeover/internal/text/textfile"
)

// HeadSize is how much of a blob can be looked at without reading it into memory.
const HeadSize = 256 << 10

// Location is a path at which a blob was committed.
type Location struct {
	// Path is relative to the scanned directory, and starts with ../ outside it.
	Path string
	// FromTop is the same path from the top of the repository.
	FromTop string
	// Commit is the full hash of the first commit to hold the blob at Path. It
	// is empty if the blob is held only by a ref to a tree or to the blob itself.
	Commit string
	// Order is the commit's position in the history, from the oldest.
	Order int

	index *index
	file  *pathHistory
	blob  int
}

// Blob is one content that some file once had. It is valid only during the visit.
type Blob struct {
	Size int64
	// Locations is oldest first, and never empty.
	Locations []Location
	// Head is the first HeadSize bytes, valid until Content is called.
	Head []byte
	rest io.LimitedReader
}

// Content reads the whole blob, once, unless it is larger than limit.
func (b *Blob) Content(limit int64) ([]byte, error) {
	b.Head = nil
	data, err := textfile.ReadAll(&b.rest, b.Size, limit)
	if err == nil && int64(len(data)) < b.Size {
		return nil, io.ErrUnexpectedEOF
	}
	return data, err
}

// ContentInto is Content, which uses the buffer if that has room.
func (b *Blob) ContentInto(buffer []byte, limit int64) ([]byte, error) {
	if b.Size > min(limit, int64(cap(buffer))) {
		return b.Content(limit)
	}
	b.Head = nil
	n, err := io.ReadFull(&b.rest, buffer[:b.Size])
	return buffer[:n], err
}

// readBlobs streams the indexed blobs from one process, and returns the paths of those that are missing.
func readBlobs(ctx context.Context, repo repository, files *index, partial bool, visit func(*Blob)) (missing []string, err error) {
	wanted := files.readingOrder()
	if partial {
		if wanted, err = downloaded(ctx, repo, files, wanted); err != nil {
			return nil, err
		}
	}
	var request bytes.Buffer
	for _, number := range wanted {
		request.WriteString(files.blobs[number].hash + "\n")
	}
	err = repo.stream(ctx, &request, func(output *bufio.Reader) error {
		for _, number := range wanted {
			id, places := files.blobs[number].hash, files.places(number)
			if err := ctx.Err(); err != nil {
				return err
			}
			header, err := output.ReadString('\n')
			if err != nil {
				return err
			}
			if header == id+" missing\n" {
				missing = append(missing, places[0].Path)
				continue
			}
			size, err := strconv.ParseInt(strings.TrimSpace(strings.TrimPrefix(header, id+" blob ")), 10, 64)
			if err != nil {
				return errFormat
			}
			blob := &Blob{Size: size, Locations: places, rest: io.LimitedReader{R: output, N: size}}
			if blob.Head, err = output.Peek(int(min(size, HeadSize))); err != nil {
				return err
			}
			visit(blob)
			if _, err := output.Discard(int(blob.rest.N) + len("\n")); err != nil {
				return err
			}
		}
		return nil
	}, "cat-file", "--batch", "--buffer")
	return missing, err
}

// downloaded keeps the blobs that a partial clone has: asked for another, git tries to fetch it, and gives up.
func downloaded(ctx context.Context, repo repository, files *index, blobs []int) ([]int, error) {
	listing, err := repo.output(ctx, "cat-file", "--batch-all-objects", "--batch-check=%(objectname)", "--buffer")
	present := strings.Fields(listing)
	slices.Sort(present)
	return slices.DeleteFunc(blobs, func(number int) bool {
		_, found := slices.BinarySearch(present, files.blobs[number].hash)
		return !found
	}), err
}
