// Sorts and hashes for the number of seconds that it is given.

import java.util.Random;
import java.util.stream.Collectors;

public class Busy {
  public static void main(String[] arguments) {
    long end = System.nanoTime() + Long.parseLong(arguments[0]) * 1_000_000_000L;
    int hash = 0;

    while (System.nanoTime() < end)
      hash += new Random(hash).ints(5000).mapToObj(Integer::toString).sorted().collect(Collectors.toSet()).hashCode();
    System.out.println(hash);
  }
}
