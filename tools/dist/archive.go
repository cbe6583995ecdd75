package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// contents maps a name in an archive to the file that it comes from.
type contents map[string]string

// contentsOf names every file under a folder.
func contentsOf(folder string) (contents, error) {
	files := contents{}
	return files, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = filepath.Join(folder, name)
		}
		return err
	})
}

func (r release) create(name string, files contents, write func(io.Writer, contents) error) error {
	file, err := os.Create(filepath.Join(r.out, name))
	if err != nil {
		return err
	}
	return errors.Join(write(file, files), file.Close())
}

// each visits the files in order. Their times and owners are left out, so that a build can be repeated.
func (c contents) each(visit func(name string, mode fs.FileMode, content []byte) error) error {
	for _, name := range slices.Sorted(maps.Keys(c)) {
		info, err := os.Stat(c[name])
		if err != nil {
			return err
		}
		content, err := os.ReadFile(c[name])
		if err != nil {
			return err
		}
		mode := fs.FileMode(0o644)
		if info.Mode()&0o100 != 0 {
			mode = 0o755
		}
		if err := visit(name, mode, content); err != nil {
			return err
		}
	}
	return nil
}

func writeTar(w io.Writer, files contents) error {
	archive := tar.NewWriter(w)
	return errors.Join(files.each(func(name string, mode fs.FileMode, content []byte) error {
		if err := archive.WriteHeader(&tar.Header{Name: name, Mode: int64(mode), Size: int64(len(content))}); err != nil {
			return err
		}
		_, err := archive.Write(content)
		return err
	}), archive.Close())
}

func writeTarGz(w io.Writer, files contents) error {
	compressed := gzip.NewWriter(w)
	return errors.Join(writeTar(compressed, files), compressed.Close())
}

func writeZip(w io.Writer, files contents) error {
	archive := zip.NewWriter(w)
	return errors.Join(files.each(func(name string, _ fs.FileMode, content []byte) error {
		entry, err := archive.Create(name)
		if err == nil {
			_, err = entry.Write(content)
		}
		return err
	}), archive.Close())
}
