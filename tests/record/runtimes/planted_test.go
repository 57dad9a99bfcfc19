// Each iteration does as many steps in checksum() as STEPS has letters.

package planted

import (
	"os"
	"testing"
)

var sum int

func checksum(steps int) {
	for i := 0; i < steps*10000; i++ {
		sum = sum*31 + i
	}
}

func BenchmarkChecksum(b *testing.B) {
	for i := 0; i < b.N; i++ {
		checksum(len(os.Getenv("STEPS")))
	}
}

func TestFails(t *testing.T) {
	t.Fail()
}
