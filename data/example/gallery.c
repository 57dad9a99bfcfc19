/* The program behind Open Example: it makes thumbnails of imaginary photos.
 *
 * Built with -DNEWER, it blurs over twice the radius before sharpening, and its checksum uses a table. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define N_PHOTOS 90
#define PHOTO_SIZE 320
#define THUMBNAIL_SIZE 160
#define BLOCK 8
#define POLYNOMIAL 0xedb88320U

#ifdef NEWER
#define BLUR_RADIUS 6
#else
#define BLUR_RADIUS 3
#endif

static int photo[PHOTO_SIZE][PHOTO_SIZE];
static int thumbnail[THUMBNAIL_SIZE][THUMBNAIL_SIZE];
static int blurred[THUMBNAIL_SIZE][THUMBNAIL_SIZE];
static uint32_t seed = 1;

static int
clamp (int value, int most)
{
  value = value > most ? most : value;
  return value < 0 ? 0 : value;
}

static uint32_t
read_bits (void)
{
  seed = seed * 1664525U + 1013904223U;
  return seed >> 24;
}

static void
decode_huffman (int top, int left)
{
  for (int i = 0; i < BLOCK * BLOCK; i++)
    photo[top + i / BLOCK][left + i % BLOCK] = (int) read_bits ();
}

static void
inverse_dct (int top, int left)
{
  for (int i = 0; i < BLOCK * BLOCK; i++) {
    int sum = 0;

    for (int k = 0; k < BLOCK; k++)
      sum += photo[top + i / BLOCK][left + k] * (k + i % BLOCK);
    photo[top + i / BLOCK][left + i % BLOCK] = sum % 256;
  }
}

static void
convert_colors (void)
{
  for (int y = 0; y < PHOTO_SIZE; y++)
    for (int x = 0; x < PHOTO_SIZE; x++)
      photo[y][x] = clamp (photo[y][x] * 298 / 256 - 16, 255);
}

static void
decode_jpeg (void)
{
  for (int top = 0; top < PHOTO_SIZE; top += BLOCK) {
    for (int left = 0; left < PHOTO_SIZE; left += BLOCK) {
      decode_huffman (top, left);
      inverse_dct (top, left);
    }
  }
}

static void
load_photo (void)
{
  decode_jpeg ();
  convert_colors ();
}

static int
sample_area (int top, int left)
{
  int sum = 0;

  for (int i = 0; i < 9; i++)
    sum += photo[(top + i / 3) % PHOTO_SIZE][(left + i % 3) % PHOTO_SIZE];
  return sum / 9;
}

static void
resize (void)
{
  for (int y = 0; y < THUMBNAIL_SIZE; y++)
    for (int x = 0; x < THUMBNAIL_SIZE; x++)
      thumbnail[y][x] = sample_area (2 * y, 2 * x);
}

static void
blur_row (int y)
{
  for (int x = 0; x < THUMBNAIL_SIZE; x++) {
    int sum = 0;

    for (int k = -BLUR_RADIUS; k <= BLUR_RADIUS; k++)
      sum += thumbnail[y][(x + k + THUMBNAIL_SIZE) % THUMBNAIL_SIZE] +
             thumbnail[(y + k + THUMBNAIL_SIZE) % THUMBNAIL_SIZE][x];
    blurred[y][x] = sum / (4 * BLUR_RADIUS + 2);
  }
}

static void
sharpen (void)
{
  for (int y = 0; y < THUMBNAIL_SIZE; y++)
    blur_row (y);
  for (int y = 0; y < THUMBNAIL_SIZE; y++)
    for (int x = 0; x < THUMBNAIL_SIZE; x++)
      thumbnail[y][x] = clamp (2 * thumbnail[y][x] - blurred[y][x], 255);
}

static void
make_thumbnail (void)
{
  resize ();
  sharpen ();
}

static uint32_t
update_checksum (uint32_t checksum, const int *row)
{
#ifdef NEWER
  static uint32_t table[256];

  for (uint32_t byte = 1; table[255] == 0; byte++) {
    table[byte] = byte;
    for (int bit = 0; bit < 8; bit++)
      table[byte] = (table[byte] >> 1) ^ (table[byte] & 1 ? POLYNOMIAL : 0);
  }
  for (int x = 0; x < THUMBNAIL_SIZE; x++)
    checksum = (checksum >> 8) ^ table[(checksum ^ (uint32_t) row[x]) & 0xff];
#else
  for (int x = 0; x < THUMBNAIL_SIZE; x++) {
    checksum ^= (uint32_t) row[x];
    for (int bit = 0; bit < 8; bit++)
      checksum = (checksum >> 1) ^ ((checksum & 1) * POLYNOMIAL);
  }
#endif
  return checksum;
}

static uint32_t
find_match (const int *row, int x)
{
  uint32_t matches = 0;

  for (int back = 1; back <= 12 && back <= x; back++)
    matches += row[x - back] == row[x];
  return matches;
}

static uint32_t
compress_row (const int *row)
{
  uint32_t size = 0;

  for (int x = 0; x < THUMBNAIL_SIZE; x++)
    size += find_match (row, x) == 0;
  return size;
}

static uint32_t
write_png (void)
{
  uint32_t checksum = 0;

  for (int y = 0; y < THUMBNAIL_SIZE; y++)
    checksum = update_checksum (checksum + compress_row (thumbnail[y]), thumbnail[y]);
  return checksum;
}

static uint32_t
build_gallery (void)
{
  uint32_t checksum = 0;

  for (int i = 0; i < N_PHOTOS; i++) {
    load_photo ();
    make_thumbnail ();
    checksum ^= write_png ();
  }
  return checksum;
}

int
main (void)
{
  printf ("%08x\n", build_gallery ());
  return EXIT_SUCCESS;
}
