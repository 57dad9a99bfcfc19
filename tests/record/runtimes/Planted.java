// Does so many steps in checksum().

public class Planted {
  static long checksum(int steps) {
    long sum = 0;
    for (int i = 0; i < steps * 1000000; i++) sum = sum * 31 + Long.toString(i & 0xff).length();
    return sum;
  }

  public static void main(String[] arguments) {
    System.out.println(checksum(Integer.parseInt(arguments[0])));
  }
}
